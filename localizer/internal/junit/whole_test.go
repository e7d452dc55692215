package junit

import "testing"

func TestWholeRun(t *testing.T) {
	const surefire = `<property name="surefire.test.class.path" value="/a"/>`
	for properties, want := range map[string]bool{
		surefire: true,
		surefire + `<property name="region" value="eu"/><property name="groups" value=""/>`: true,
		``: false,
		`<property name="java.version" value="17"/>`:                             false,
		surefire + `<property name="test" value="T#a"/>`:                         false,
		surefire + `<property name="it.test" value="T"/>`:                        false,
		surefire + `<property name="excludedGroups" value="slow"/>`:              false,
		surefire + `<property name="failsafe.includesFile" value="f"/>`:          false,
		surefire + `<property name="surefire.skipAfterFailureCount" value="1"/>`: false,
		surefire + `<property name="cucumber.filter.tags" value="@fast"/>`:       false,
	} {
		if got := mustParse(t, suite("<properties>"+properties+"</properties>", passes("a"))).Tests[0].Run.Whole; got != want {
			t.Errorf("%s: whole is %v", properties, got)
		}
	}
}
