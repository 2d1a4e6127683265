package fuzz

import (
	"maps"
	"math"
)

// predictor learns from the generator's features which programs succeed, as in making a pass
// act. It is a logistic regression, fitted as results come with AdaGrad, so that a rare
// feature is learnt as fast as a common one. A batch that is given its weights generates
// several candidates for each program, and takes the one whose features weigh most.
type predictor struct {
	weights, squares map[string]float64 // squares sums those of each weight's gradients
	successes        int
}

// always is the feature that every program has.
const always = ""

func newPredictor() *predictor {
	return &predictor{weights: map[string]float64{}, squares: map[string]float64{}}
}

// score returns the log-odds of success.
func score(weights map[string]float64, features []string) float64 {
	sum := weights[always]
	for _, feature := range features {
		sum += weights[feature]
	}
	return sum
}

func (p *predictor) learn(features []string, succeeded bool) {
	gradient := -1 / (1 + math.Exp(-score(p.weights, features)))
	if succeeded {
		gradient++
		p.successes++
	}
	step := func(feature string, rate float64) {
		// Old gradients fade, as what succeeds changes when its blocks have been reached.
		p.squares[feature] = p.squares[feature]*(1-1/featureMemory) + gradient*gradient
		p.weights[feature] += rate * gradient / math.Sqrt(1+p.squares[feature])
	}
	step(always, 1)
	for _, feature := range features {
		if _, known := p.weights[feature]; known || len(p.weights) < mostFeatures {
			step(feature, learningRate)
		}
	}
}

// favoured returns nil until there is something to go by.
func (p *predictor) favoured() map[string]float64 {
	if p.successes == 0 {
		return nil
	}
	return maps.Clone(p.weights)
}
