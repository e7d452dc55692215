package corpus

import "fmt"

// BandsHeader heads the rows of Bands, in Markdown.
const BandsHeader = "| First suspect: shown / right, % (cases) | Under 25% | 25 to 50% | 50 to 75% | 75% and over |\n|---|---|---|---|---|\n"

// Bands tells how often the first suspect is right, by the confidence that it was given.
type Bands [4]struct{ cases, shown, right float64 }

// Add counts a case, by its first suspect's confidence and the place of its cause.
func (b *Bands) Add(confidence float64, cause Place) {
	band := &b[min(int(confidence*float64(len(b))), len(b)-1)]
	band.cases, band.shown, band.right = band.cases+1, band.shown+confidence, band.right+cause.Top(1)
}

// Row is empty if no case was added.
func (b *Bands) Row(name string) string {
	if *b == (Bands{}) {
		return ""
	}
	row := "| " + name + " |"
	for _, band := range b {
		if band.cases > 0 {
			row += fmt.Sprintf(" %.0f / %.0f (%.0f)", 100*band.shown/band.cases, 100*band.right/band.cases, band.cases)
		}
		row += " |"
	}
	return row + "\n"
}
