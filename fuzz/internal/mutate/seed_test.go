package mutate

import (
	"slices"
	"testing"
)

func TestNamesAreFoundOutsideStrings(t *testing.T) {
	var got []string
	for rest := `%a.b-$_1 = call %"t @x" @f(c"%s @g", @"h i") "k"="@v" %`; rest != ""; {
		var token string
		_, token, rest = cutToken(rest)
		got = append(got, token)
	}
	want := []string{`%a.b-$_1`, `%"t @x"`, `@f`, `"%s @g"`, `@"h i"`, `"k"`, `"@v"`, `%`}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
