package config

import (
	"encoding"
	"errors"
	"math"
	"reflect"
	"strconv"
	"strings"
	"sync"
	"time"
)

// Prefix starts the name of every variable.
const Prefix = "GALLEY_"

// Setting is one declaration.
type Setting struct {
	Variable string `json:"variable"`
	Flag     string `json:"flag"`
	Default  string `json:"default"`
	Help     string `json:"help"`
	Secret   bool   `json:"secret,omitempty"`
	Feature  string `json:"-"`
	// IsSwitch is set for a flag that needs no value.
	IsSwitch bool `json:"-"`

	index []int
}

// Settings lists the declarations in order.
var Settings = sync.OnceValue(func() (settings []Setting) {
	for _, field := range reflect.VisibleFields(reflect.TypeFor[Config]()) {
		if name := field.Tag.Get("name"); name != "" {
			settings = append(settings, Setting{
				Variable: Prefix + name, Flag: strings.ReplaceAll(strings.ToLower(name), "_", "-"),
				Default: field.Tag.Get("default"), Help: field.Tag.Get("help"), Secret: field.Tag.Get("secret") != "",
				Feature: field.Tag.Get("feature"), IsSwitch: field.Type.Kind() == reflect.Bool, index: field.Index,
			})
		}
	}
	return settings
})

// assign parses text into the setting's field. Its error never quotes the text.
func (s Setting) assign(c *Config, text string) (err error) {
	field := reflect.ValueOf(c).Elem().FieldByIndex(s.index)
	if text == "" {
		field.SetZero()
		return nil
	}
	switch target := field.Addr().Interface().(type) {
	case encoding.TextUnmarshaler:
		return target.UnmarshalText([]byte(text))
	case *string:
		*target = text
	case *[]string:
		*target = strings.FieldsFunc(text, func(r rune) bool { return r == ',' || r == ' ' })
	case *bool:
		if *target, err = strconv.ParseBool(text); err != nil {
			return errors.New("must be true or false")
		}
	case *int:
		if *target, err = strconv.Atoi(text); err != nil || *target < 0 {
			return errors.New("must be a whole number, 0 or more")
		}
	case *float64:
		if *target, err = strconv.ParseFloat(text, 64); err != nil || !(*target >= 0) || math.IsInf(*target, 0) {
			return errors.New("must be a number, 0 or more")
		}
	case *time.Duration:
		if _, err := strconv.ParseFloat(text, 64); err == nil {
			text += "s"
		}
		if *target, err = time.ParseDuration(text); err != nil || *target <= 0 {
			return errors.New("must be a time such as 30s or 2h")
		}
	default:
		panic("config: " + s.Variable + " has a type that cannot be parsed")
	}
	return nil
}
