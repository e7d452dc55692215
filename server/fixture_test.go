package server

import (
	"strings"

	"github.com/agentfl/agentfl-lsp/localizer"
)

const (
	pricing  = "Pricing.java"
	cartTest = "CartTest.java"

	pricingSource = `class Pricing {
    int discounted(int amount, int percent) {
        int discount = amount * (percent / 100);
        return amount - discount;
    }

    /* 🚚é */ int shipping(int amount) {
        return amount > 5000 ? 0 : 495;
    }

    int total(int amount) {
        return discounted(amount, 20) + shipping(amount);
    }
}
`
	cartTestSource = `class CartTest {
    void appliesCoupon() {
        assertEquals(840, new Pricing().total(1050));
    }
}
`
)

// The marks of shopResult in UTF-16.
const (
	firstMark  = "Pricing.java 2:8-18 #1 suspect"
	secondMark = "Pricing.java 7:18-26 #2 suspect"
	thirdMark  = "Pricing.java 11:8-13 #3 suspect"
)

var onDiscounted = position{1, 10}

// method returns the suspect of that name in pricingSource.
func method(name string, line, endLine int, suspectLines ...int) localizer.Suspect {
	column := strings.Index(strings.Split(pricingSource, "\n")[line-1], name) + 1
	return localizer.Suspect{
		Class: "shop.Pricing", Method: name, Parameters: []string{"int"}, Label: "Pricing." + name + "(int)", Path: pricing,
		Line: line, Column: column, EndColumn: column + len(name), EndLine: endLine, SuspectLines: suspectLines,
		Confidence: 0.3, Verdict: localizer.VerdictUnreviewed,
	}
}

func shopResult() *localizer.Result {
	suspects := []localizer.Suspect{method("discounted", 2, 5, 3), method("shipping", 7, 9, 8), method("total", 11, 13)}
	for i := range suspects {
		suspects[i].Rank = i + 1
	}
	suspects[0].Facts = []string{"Run by 1 of 1 failing and 0 of 17 passing tests", "discounted(1050, 20) returned 1050"}
	suspects[0].CallPath = []localizer.Step{{Label: "CartTest.appliesCoupon()", Path: cartTest, Line: 3}, {Label: "Pricing.total(int)", Path: pricing, Line: 12}}
	suspects[0].Verdict, suspects[0].Rationale = localizer.VerdictBuggy, "Integer division gives 0."
	return &localizer.Result{
		Version:  localizer.ResultVersion,
		Status:   localizer.StatusFailing,
		Tests:    localizer.TestCounts{Total: 18, Failed: 1},
		Evidence: []string{"report", "trace", "experiments", "agents"},
		Model:    "tiny",
		Faults: []localizer.Fault{{
			FailedTests: []localizer.FailedTest{{
				Class: "shop.CartTest", Name: "appliesCoupon", Message: "expected: <840> but was: <1050>", Path: cartTest, Line: 3,
			}},
			Suspects: suspects,
		}},
		Sources: map[string]string{pricing: pricingSource, cartTest: cartTestSource},
	}
}

// twoFaults adds a fault whose suspects are shipping and then discounted.
func twoFaults() *localizer.Result {
	r := shopResult()
	r.Faults = append(r.Faults, localizer.Fault{
		FailedTests: []localizer.FailedTest{{Class: "shop.CartTest", Name: "shipsFree", Path: cartTest, Line: 4}},
		Suspects:    []localizer.Suspect{method("shipping", 7, 9), method("discounted", 2, 5)},
	})
	return r
}

func greenResult() *localizer.Result {
	return &localizer.Result{Version: localizer.ResultVersion, Status: localizer.StatusPassing, Tests: localizer.TestCounts{Total: 18}}
}
