package fuzz

import (
	"maps"
	"math"
)

// steering keeps a campaign from spending its programs on a failure that it has.
//
// Each repeat of a failure makes one feature of that program rarer: the one whose
// programs have most often failed so. Every program makes all a little commoner
// again. The two balance when about one program in so many hits the failure, so a
// fixed or hidden bug behind the same feature is still reached.
type steering struct {
	recovery float64 // for each program
	programs int
	uses     map[string]int       // by feature
	failures map[string]*failures // by signature, or by the words of a refusal
	allowed  map[string]float64   // the share of programs that may have a feature, if below 1
}

type failures struct {
	hits int
	with map[string]int // by feature
}

// outcome is what became of a generated program.
type outcome struct {
	Features []string `json:"features"`
	Failure  string   `json:"failure,omitempty"`
	// IsNew says that it reached something new. If it was Watched, Acted has the names in focus that acted on it.
	IsNew   bool     `json:"new,omitempty"`
	Watched bool     `json:"watched,omitempty"`
	Acted   []string `json:"acted,omitempty"`
}

func newSteering(oneIn float64) *steering {
	return &steering{recovery: math.Pow(penalty, -1/oneIn), uses: map[string]int{}, failures: map[string]*failures{}, allowed: map[string]float64{}}
}

func (s *steering) learn(o outcome) {
	s.programs++
	for _, feature := range o.Features {
		s.uses[feature]++
	}
	for feature, share := range s.allowed {
		if s.allowed[feature] = share * s.recovery; share >= 1 {
			delete(s.allowed, feature)
		}
	}
	if o.Failure == "" || s.failures[o.Failure] == nil && len(s.failures) >= mostFailures {
		return
	}
	if s.failures[o.Failure] == nil {
		s.failures[o.Failure] = &failures{with: map[string]int{}}
	}
	f, culprit, worst := s.failures[o.Failure], "", 0.0
	f.hits++
	for _, feature := range o.Features {
		// A feature that is seldom used must not be blamed for one coincidence.
		f.with[feature]++
		rate := float64(f.with[feature]-1) / float64(s.uses[feature]+4)
		without := float64(f.hits-f.with[feature]) / float64(s.programs-s.uses[feature]+1)
		if rate > max(worst, leastLift*without) {
			culprit, worst = feature, rate
		}
	}
	if f.hits > freeHits && culprit != "" {
		share, steered := s.allowed[culprit]
		if !steered {
			share = 1
		}
		s.allowed[culprit] = max(share*penalty, leastAllowed)
	}
}

func (s *steering) shares() map[string]float64 { return maps.Clone(s.allowed) }
