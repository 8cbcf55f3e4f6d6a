package rules

var shadowRules []*rule
