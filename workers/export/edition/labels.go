package edition

// Labels are the few words that Galley adds to a book, in its language.
type Labels struct {
	Contents, Cover, TitlePage, Part, Chapter, Untitled, By string
	About                                                   string // a format for the rounded word count
	Thousands                                               string
}

func labelsFor(language string) Labels {
	switch language {
	case "de":
		return Labels{"Inhalt", "Umschlag", "Titelseite", "Teil", "Kapitel", "Ohne Titel", "von", "etwa %s Wörter", "."}
	case "es":
		return Labels{"Índice", "Cubierta", "Portada", "Parte", "Capítulo", "Sin título", "por", "unas %s palabras", "."}
	case "fr":
		return Labels{"Table des matières", "Couverture", "Page de titre", "Partie", "Chapitre", "Sans titre", "par", "environ %s mots", "\u00a0"}
	case "it":
		return Labels{"Indice", "Copertina", "Frontespizio", "Parte", "Capitolo", "Senza titolo", "di", "circa %s parole", "."}
	case "nl":
		return Labels{"Inhoud", "Omslag", "Titelpagina", "Deel", "Hoofdstuk", "Zonder titel", "door", "ongeveer %s woorden", "."}
	case "pt":
		return Labels{"Sumário", "Capa", "Folha de rosto", "Parte", "Capítulo", "Sem título", "por", "cerca de %s palavras", "."}
	}
	return Labels{"Contents", "Cover", "Title page", "Part", "Chapter", "Untitled", "by", "about %s words", ","}
}

// RightToLeft reports whether the book's language is written that way.
func (e *Edition) RightToLeft() bool {
	switch e.BaseLanguage() {
	case "ar", "ckb", "dv", "fa", "he", "ps", "sd", "ug", "ur", "yi":
		return true
	}
	return false
}
