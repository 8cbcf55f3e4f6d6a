package rules

var toOpenCLRules []*rule
