package rules

var scopeRules []*rule
