version: "2"
run:
  allow-parallel-runners: true
linters:
  default: standard
  enable: [bodyclose, depguard, errorlint, misspell, nolintlint, revive, unconvert, unparam]
  settings:
    depguard:
      rules:
        lsp:
          files: ["$all", "!**/server/**"]
          deny: [{ pkg: go.lsp.dev, desc: only server speaks LSP }]
        tree-sitter:
          files: ["$all", "!**/localizer/internal/java/**"]
          deny: [{ pkg: github.com/smacker/go-tree-sitter, desc: only java parses source }]
        openai:
          files: ["$all", "!**/localizer/internal/llm/**"]
          deny: [{ pkg: github.com/sashabaranov/go-openai, desc: only llm talks to a model }]
  exclusions:
    presets: [std-error-handling]
    paths: [node_modules]
formatters:
  enable: [gofmt, goimports]
  exclusions:
    paths: [node_modules]
