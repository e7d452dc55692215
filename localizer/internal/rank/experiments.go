package rank

import "github.com/agentfl/agentfl-lsp/localizer/internal/evidence"

// addCures gives each candidate its best cure.
func (t *table) addCures(f *evidence.Footprint) {
	for i, c := range f.Cures {
		if r := t.row(c.Element); r != nil && (r.cure == nil || worth(c) > worth(*r.cure)) {
			r.cure = &f.Cures[i]
		}
	}
}

// worth orders cures: clean edits, clean inversions, and then the rest by the harm done.
func worth(c evidence.Cure) float64 {
	if c.Clean() {
		return 2 + oneIf(c.Edited) + 1 - 1/float64(1+c.Kept)
	}
	return 1 - float64(c.Broken)/float64(max(c.Broken+c.Kept, 1)) - oneIf(c.Uncured > 0)
}
