package hyphen

import (
	"slices"
	"strings"
	"testing"
)

func TestPoints(t *testing.T) {
	t.Parallel()
	for language, words := range map[string]string{
		"en":    "hy-phen-ation com-puter as-so-ciate project through table",
		"en-GB": "hy-phen-a-tion uni-ver-sity",
		"de-AT": "sil-ben-tren-nung un-ge-zie-fer träu-men",
		"fr":    "ap-par-te-ment phar-ma-cien",
		"es":    "ca-ba-llero",
		"it":    "am-mi-ra-glio",
		"pt-BR": "ca-mi-nho",
		"fi":    "tavutusohjeet",
	} {
		patterns := For(language)
		for want := range strings.FieldsSeq(words) {
			got := strings.ReplaceAll(want, "-", "")
			for _, at := range slices.Backward(patterns.Points(got)) {
				got = got[:at] + "-" + got[at:]
			}
			if got != want {
				t.Errorf("%s: got %s, want %s", language, got, want)
			}
		}
	}
}

func TestAVeryLongWordIsLeftWhole(t *testing.T) {
	t.Parallel()
	if points := For("en").Points(strings.Repeat("ana", 100)); points != nil {
		t.Errorf("got %v", points)
	}
}
