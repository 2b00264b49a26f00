// Prints the definitions of the Go files named on stdin, by go/ast: path, tab, name.
package main

import (
	"bufio"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"os"
	"strings"
)

func members(typ ast.Expr) []*ast.Field {
	switch typ := typ.(type) {
	case *ast.StructType:
		return typ.Fields.List
	case *ast.InterfaceType:
		return typ.Methods.List
	}
	return nil
}

func definitions(decl ast.Decl) (names []string) {
	if function, ok := decl.(*ast.FuncDecl); ok {
		if function.Recv == nil {
			return []string{function.Name.Name}
		}
		receiver, _, _ := strings.Cut(types.ExprString(function.Recv.List[0].Type), "[")
		return []string{strings.TrimPrefix(receiver, "*") + "." + function.Name.Name}
	}
	for _, spec := range decl.(*ast.GenDecl).Specs {
		switch spec := spec.(type) {
		case *ast.ValueSpec:
			for _, name := range spec.Names {
				names = append(names, name.Name)
			}
		case *ast.TypeSpec:
			names = append(names, spec.Name.Name)
			for _, member := range members(spec.Type) {
				for _, name := range member.Names {
					names = append(names, spec.Name.Name+"."+name.Name)
				}
			}
		}
	}
	return names
}

func main() {
	for paths := bufio.NewScanner(os.Stdin); paths.Scan(); {
		file, err := parser.ParseFile(token.NewFileSet(), paths.Text(), nil, 0)
		if err != nil {
			panic(err)
		}
		for _, decl := range file.Decls {
			for _, name := range definitions(decl) {
				fmt.Printf("%s\t%s\n", paths.Text(), name)
			}
		}
	}
}
