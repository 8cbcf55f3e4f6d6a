package rules

var fromOpenCLRules []*rule
