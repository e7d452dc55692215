package e2e

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/agentfl/agentfl-lsp/internal/testenv"
)

func (p parcels) commit() {
	p.run("git", "init")
	p.run("git", "add", ".")
	p.run("git", "-c", "user.name=Test", "-c", "user.email=test@example.com", "commit", "--message=Start")
}

func TestKotlinUnderGradle(t *testing.T) {
	testenv.Slow(t)
	p := newParcels(t, true)
	script, err := os.ReadFile("testdata/parcels.gradle")
	p.check(err)
	p.check(os.WriteFile(filepath.Join(p.dir, "build.gradle"), script, 0o644))
	p.check(os.Remove(filepath.Join(p.dir, "pom.xml")))
	p.fourFaults("gradle", "--no-daemon", "-Pkotlin.compiler.execution.strategy=in-process", "test")
}

func TestTrialsOfKotlin(t *testing.T) {
	testenv.Slow(t)
	p := newParcels(t, false)
	p.commit()
	p.edit("Tariff.kt", "orders >= 10", "orders > 10")
	p.edit("Money.kt", "this\n", "this // The larger.\n")

	p.holds(p.suspect(p.localize("locate", "--changes", "off", "--experiments", "on"), "an old customer", "TariffKt.loyalty(Int)"), "line 41", "orders = 10")
	if s := p.suspect(p.localize("locate", "--budget", "3m"), "an old customer", "TariffKt.loyalty(Int)"); s.Proof == nil || s.Rank != 1 {
		t.Errorf("the edit is not proved: %+v", s)
	}
	if out, code := p.run(p.binary, "verify"); code != 3 {
		t.Errorf("verify gave %d for the fault:\n%s", code, out)
	}
	p.edit("Tariff.kt", "orders > 10", "orders > 9")
	if out, code := p.run(p.binary, "verify"); code != 0 {
		t.Errorf("verify gave %d for the fix:\n%s", code, out)
	}
}

// Kotlin's compiler copies a constant of Java's, so undoing its edit with javac alone would cure nothing.
func TestAJavaConstantInKotlin(t *testing.T) {
	testenv.Slow(t)
	p := newParcels(t, false)
	p.edit("Customs.java", "  private Customs", "  public static final int BULKY = 2000;\n\n  private Customs")
	p.edit("Depot.kt", "> 2000", "> Customs.BULKY")
	p.commit()
	p.edit("Customs.java", "2000", "200")
	if s := p.suspect(p.localize("locate", "--budget", "3m", "--values", "off"), "some need two hands", "Customs.BULKY"); s.Proof == nil {
		t.Errorf("the edit is not proved: %+v", s)
	}
}
