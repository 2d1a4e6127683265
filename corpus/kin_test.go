package corpus

import "testing"

func TestMiscompilesWithNestedOperationsAreOneBug(t *testing.T) {
	const family = "miscompile|opt|instcombine|value|rewrites|"
	db, other := newDB(t), newDB(t)
	see := func(db *DB, final string) Report {
		return night(db, program(wrong("miscompile|opt|instcombine|wrong value", 90), wrong(final, 9)))
	}
	for _, c := range []struct {
		final string
		isNew bool
	}{
		{family + "sdiv, select", true},
		{family + "icmp, sdiv, select", false},
		{family + "sdiv", false},
		{family + "select", true}, // which is no longer among the first bug's
		{family + "fneg, sdiv", false},
		{"miscompile|opt|instcombine|definedness|rewrites|sdiv", true},
	} {
		if r := see(db, c.final); r.HasNews() != c.isNew {
			t.Errorf("%s: %+v", c.final, r)
		}
	}
	see(other, family+"sdiv, zext")
	if r := must(db.Merge(other)); r.HasNews() || len(must(db.List(Query{}))) != 3 {
		t.Errorf("another machine's reduction is %+v", r)
	}
}
