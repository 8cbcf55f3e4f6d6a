package migrate

const recordFolder = ".kernport"
