module github.com/irsift/irsift

go 1.26
