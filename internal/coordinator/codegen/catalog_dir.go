package codegen

import "path/filepath"

// Dir is the project's types folder, which need not exist.
func (c *Catalog) Dir() string { return filepath.FromSlash(c.root) }
