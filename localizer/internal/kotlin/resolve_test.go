package kotlin

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/agentfl/agentfl-lsp/internal/testenv"
	"github.com/agentfl/agentfl-lsp/localizer/internal/code"
	"github.com/agentfl/agentfl-lsp/localizer/internal/java"
	"github.com/agentfl/agentfl-lsp/localizer/internal/jvm/jvmtest"
)

// TestResolveAgreesWithKotlinc reads the classes that scripts/setup has built of e2e/testdata/parcels.
func TestResolveAgreesWithKotlinc(t *testing.T) {
	root := testenv.Tool(t, "parcels")
	x := jvmtest.Load(t, root, nil, java.Language, Language)
	got, reached := map[string]map[string]bool{}, map[*code.Element]bool{}
	for _, m := range jvmtest.Disassemble(t, filepath.Join(root, "target", "classes")) {
		name := strings.TrimPrefix(m.Class, "post.") + "." + m.Name
		if got[name] == nil {
			got[name] = map[string]bool{}
		}
		// A stack frame has no more than this, so the class file has to be found.
		frame := code.Symbol{Class: m.Class, Name: m.Name, SourceFile: m.SourceFile}
		for _, line := range m.Lines {
			for _, place := range x.Resolve(frame, line) {
				got[name][place.Element.Name], reached[place.Element] = true, true
				if !place.Element.Holds(place.Line) {
					t.Errorf("%s:%d gave line %d of %v", name, line, place.Line, place.Element)
				}
			}
		}
	}
	for name, want := range map[string]string{
		"Texts.shorten": "cut", "Texts.shorten$default": "cut", "Texts.<clinit>": "blanks", "Texts.checkDigit$weight": "weight",
		"Depot.vans": "runsOf vans", "Depot.quote": "quote", "Depot$quoteAll$2.invokeSuspend": "quoteAll", "Depot$numbers$1.invokeSuspend": "numbers",
		"Depot$queue$$inlined$sortedBy$1.compare": "queue", "Depot$heavy$$inlined$filter$1$2.emit": "heavy",
		"Parcel.<init>": "<init> Parcel bulk express", "Parcel.<clinit>": "letterGrams", "Parcel.express_delegate$lambda$1": "countOf express",
		"Parcel$Companion.letter": "letter", "Zone$FAR.days": "days", "ByWeight.steps$parcels": "steps", "Depot.setVanGrams": "setVanGrams",
		// The compiler wrote these.
		"Parcel.letter": "", "Parcel.getGrams": "", "Parcel.getExpress": "", "Parcel.copy$default": "", "Parcel.toString": "", "Zone.values": "",
		"Depot.getVanGrams": "", "Depot.getTown": "", "Depot$quote$1.invokeSuspend": "", "Depot.access$getParcels$p": "", "Extra$Insured.<init>": "",
	} {
		if got[name] == nil {
			t.Errorf("there is no %s", name)
		}
		jvmtest.Same(t, fmt.Sprint(name, slices.Sorted(maps.Keys(got[name]))), fmt.Sprint(name, strings.Fields(want)))
	}
	for _, f := range x.Files() {
		for _, e := range f.Elements {
			if !e.Test && !reached[e] && e.Name != "FREE_GRAMS" {
				t.Errorf("no compiled line leads to %v", e)
			}
		}
	}
}
