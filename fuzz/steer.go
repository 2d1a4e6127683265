package fuzz

import (
	"maps"
	"math"
)

// steering keeps a campaign from spending its programs on a failure that it has.
//
// Each repeat of a failure makes one feature of that program rarer: the one that
// best tells the programs which have failed so from the rest. Every program makes all a little commoner
// again, and less so the more features there are for each failure. The two balance when about one program in so many hits the failure, so a
// fixed or hidden bug behind the same feature is still reached.
type steering struct {
	recovery float64 // for each program
	programs int
	repeated int                  // failures that have had their free hits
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
	recovery := math.Pow(s.recovery, min(1, float64(s.repeated)/float64(max(len(s.allowed), 1))))
	for feature, share := range s.allowed {
		if s.allowed[feature] = share * recovery; share >= 1 {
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
	if f.hits++; f.hits == freeHits+1 {
		s.repeated++
	}
	for _, feature := range o.Features {
		// A feature that is seldom used must not be blamed for one coincidence.
		f.with[feature]++
		rate := float64(f.with[feature]-1) / float64(s.uses[feature]+4)
		without := float64(f.hits-f.with[feature]) / float64(s.programs-s.uses[feature]+1)
		overall := float64(f.hits) / float64(s.programs)
		if evidence := surprise(f.with[feature]-1, rate/overall) + surprise(f.hits-f.with[feature], without/overall); rate > leastLift*without && evidence > worst {
			culprit, worst = feature, evidence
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

// surprise is the logarithm of how much likelier some hits are at a rate that is so many times the overall one.
func surprise(hits int, lift float64) float64 {
	if hits == 0 {
		return 0
	}
	return float64(hits) * math.Log(lift)
}

func (s *steering) shares() map[string]float64 { return maps.Clone(s.allowed) }
