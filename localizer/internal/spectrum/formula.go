// Package spectrum counts which tests run each method and line, and scores those counts.
package spectrum

import "math"

// Counts says how many failing and passing tests run an element, and how many there are in all.
type Counts struct {
	Failing, Passing       int
	AllFailing, AllPassing int
}

// Formula scores an element. Every formula gives a finite number for all counts.
type Formula func(Counts) float64

// Formulas holds the formulas by name.
var Formulas = map[string]Formula{
	"tarantula": Tarantula,
	"ochiai":    Ochiai,
	"dstar":     DStar,
	"op2":       Op2,
	"barinel":   Barinel,
}

// Tarantula compares the shares of failing and of passing tests that run the element.
func Tarantula(c Counts) float64 {
	failing := ratio(float64(c.Failing), float64(c.AllFailing))
	passing := ratio(float64(c.Passing), float64(c.AllPassing))
	return ratio(failing, failing+passing)
}

// Ochiai is the cosine between running the element and failing.
func Ochiai(c Counts) float64 {
	return ratio(float64(c.Failing), math.Sqrt(float64(c.AllFailing)*float64(c.Failing+c.Passing)))
}

// DStar has the exponent 2. A perfect suspect divides by one half in place of zero, which puts it
// above every other element.
func DStar(c Counts) float64 {
	return float64(c.Failing) * float64(c.Failing) / max(float64(c.Passing+c.AllFailing-c.Failing), 0.5)
}

// Op2 ranks by failing tests, and lets passing tests break ties.
func Op2(c Counts) float64 {
	return float64(c.Failing) - float64(c.Passing)/float64(c.AllPassing+1)
}

// Barinel is the share of the element's tests that fail.
func Barinel(c Counts) float64 {
	return ratio(float64(c.Failing), float64(c.Failing+c.Passing))
}

func ratio(a, b float64) float64 {
	if b == 0 {
		return 0
	}
	return a / b
}
