package fakemodel

import (
	"encoding/json"
	"fmt"
	"hash/fnv"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
)

// Yes judges every method buggy, and takes the first of any choice.
func Yes() Behavior {
	return Choosing(func(_ Request, _ string, options []string) []string { return options })
}

// No judges every method clean, and says "none" where it may.
func No() Behavior {
	return Choosing(func(_ Request, _ string, options []string) []string { return negative(options) })
}

// Random draws each answer evenly. Equal seeds and requests give equal answers.
func Random(seed uint64) Behavior {
	return Choosing(func(r Request, key string, options []string) []string {
		hash := fnv.New64a()
		fmt.Fprint(hash, r.Prompt, r.Seed, key)
		random := rand.New(rand.NewPCG(seed, hash.Sum64()))
		random.Shuffle(len(options), func(i, j int) { options[i], options[j] = options[j], options[i] })
		return options[:1+random.IntN(len(options))]
	})
}

// Method names a faulty method as a suspect in the product's result does.
type Method struct {
	// Label is such as "Pricing.discounted(int, Coupon)". Without the brackets it names all overloads.
	Label string
	// Class is such as "shop.Cart$Line". Path and Line tell apart methods with one label. All three
	// may be left out.
	Class, Path string
	Line        int
}

// Knows blames the faulty methods and their classes whenever it is offered one, and nothing else.
func Knows(faulty ...Method) Behavior {
	return Choosing(func(r Request, key string, options []string) []string {
		var right []string
		switch key {
		case "verdict":
			if slices.ContainsFunc(r.Choices("method"), faults(faulty).hasMethod) {
				right = []string{"buggy"}
			}
		case "class":
			right = slices.DeleteFunc(slices.Clone(options), func(name string) bool { return !faults(faulty).hasClass(name) })
		case "method":
			right = slices.DeleteFunc(slices.Clone(options), func(name string) bool { return !faults(faulty).hasMethod(name) })
		}
		if len(right) == 0 {
			return negative(options)
		}
		// Among several faults its choice must not depend on their order.
		slices.Sort(right)
		return right
	})
}

type faults []Method

func (f faults) hasMethod(name string) bool {
	label, place, ambiguous := strings.Cut(name, " at ")
	return slices.ContainsFunc(f, func(m Method) bool {
		return (label == m.Label || strings.HasPrefix(label, m.Label+"(")) &&
			(!ambiguous || m.Path == "" || strings.HasPrefix(place, m.Path+":") && (m.Line == 0 || strings.Contains(place+":", fmt.Sprintf(":%d:", m.Line))))
	})
}

func (f faults) hasClass(name string) bool {
	name, _, _ = strings.Cut(name, " at ")
	return slices.ContainsFunc(f, func(m Method) bool {
		simple, _, _ := strings.Cut(m.Label, ".")
		return name == m.Class || m.Class == "" && name[strings.LastIndexAny(name, ".$")+1:] == simple
	})
}

func negative(options []string) []string {
	for _, option := range []string{"clean", "none"} {
		if slices.Contains(options, option) {
			return []string{option}
		}
	}
	return options[:1]
}

// Choosing fills in the request's schema. For each enum of names, choose returns at least one of the
// options, best first: a list gets an item for each, and any other key the first. A text is
// "Scripted KEY of TASK.", but for a fix, which is code. A line is the first one marked as suspect,
// and every method gets a doc.
func Choosing(choose func(r Request, key string, options []string) []string) Behavior {
	return func(r Request) string {
		chosen := func(key string) []string {
			if r.Task == "method_docs" {
				return r.Choices(key)
			}
			return choose(r, key, r.Choices(key))
		}
		// Maps of strings and numbers always encode.
		reply, _ := json.Marshal(fill(r, "", r.Schema, 0, chosen))
		return string(reply)
	}
}

var suspectLine = regexp.MustCompile(`(?m)^\d+\*?\?\|`)

// fill writes the value of a key, in the item-th item of its list.
func fill(r Request, key string, s Schema, item int, chosen func(key string) []string) any {
	switch {
	case s.Type == "object":
		object := map[string]any{}
		for name, property := range s.Properties {
			object[name] = fill(r, name, property, item, chosen)
		}
		return object
	case s.Items != nil:
		size := 1
		for name, property := range s.Items.Properties {
			if property.Type == "string" && len(property.Enum) > 0 {
				size = min(len(chosen(name)), max(s.MaxItems, 1))
			}
		}
		items := make([]any, size)
		for i := range items {
			items[i] = fill(r, key, *s.Items, i, chosen)
		}
		return items
	case s.Type == "integer" && len(s.Enum) > 0:
		marked := slices.IndexFunc(s.Enum, func(line any) bool {
			return strings.Contains(r.Prompt, fmt.Sprintf("\n%v*?|", line)) || strings.Contains(r.Prompt, fmt.Sprintf("\n%v?|", line))
		})
		return s.Enum[max(marked, 0)]
	case s.Type == "integer":
		// Not every schema lists the lines.
		var line int
		_, _ = fmt.Sscan(strings.TrimRight(suspectLine.FindString(r.Prompt), "*?|"), &line)
		return line
	case len(s.Enum) > 0:
		return chosen(key)[item]
	case key == "fix" || key == "code":
		return "Scripted fix = 1;"
	default:
		return fmt.Sprintf("Scripted %s of %s.", key, strings.ReplaceAll(r.Task, "_", " "))
	}
}
