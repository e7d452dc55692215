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
        mcp:
          files: ["$all", "!**/internal/mcpserver/**", "!**/bench/**"]
          deny: [{ pkg: github.com/modelcontextprotocol, desc: only mcpserver speaks MCP }]
        tree-sitter:
          files: ["$all", "!**/localizer/internal/{syntax,java,kotlin}/**", "!**/jvmtest/**"]
          deny: [{ pkg: github.com/smacker/go-tree-sitter, desc: only syntax parses source and only a language names its grammar }]
        languages:
          files: ["$all", "!$test", "!**/localizer/languages.go"]
          deny:
            - { pkg: github.com/agentfl/agentfl-lsp/localizer/internal/java, desc: only the wiring names a language; use code.Index }
            - { pkg: github.com/agentfl/agentfl-lsp/localizer/internal/kotlin, desc: only the wiring names a language; use code.Index }
        jvm:
          files: ["$all", "!$test", "!**/localizer/languages.go", "!**/localizer/internal/{syntax,java,kotlin}/**", "!**/jvmtest/**"]
          deny:
            - { pkg: github.com/agentfl/agentfl-lsp/localizer/internal/jvm, desc: only languages see inside the index; use code.Index }
            - { pkg: github.com/agentfl/agentfl-lsp/localizer/internal/syntax, desc: no syntax node leaves a language }
        core:
          files: ["!$test", "**/localizer/internal/{code,evidence,fact,spectrum,rank,plan}/*.go"]
          list-mode: strict
          allow:
            [cmp, container/heap, context, embed, encoding/json, fmt, iter, maps, math, regexp, slices, strconv, strings, sync, text/scanner, time, unicode,
             github.com/kljensen/snowball,
             github.com/agentfl/agentfl-lsp/localizer/internal/code, github.com/agentfl/agentfl-lsp/localizer/internal/evidence,
             github.com/agentfl/agentfl-lsp/localizer/internal/fact, github.com/agentfl/agentfl-lsp/localizer/internal/spectrum,
             github.com/agentfl/agentfl-lsp/localizer/internal/rank]
        agents:
          files: ["!$test", "**/localizer/internal/agents/*.go"]
          deny:
            - { pkg: github.com/agentfl/agentfl-lsp/localizer/internal/build, desc: agents see only elements and evidence }
            - { pkg: github.com/agentfl/agentfl-lsp/localizer/internal/junit, desc: agents see only elements and evidence }
            - { pkg: github.com/agentfl/agentfl-lsp/localizer/internal/trace, desc: agents see only elements and evidence }
        reports:
          files: ["!$test", "**/localizer/internal/{gather,store,changes,build,trace}/*.go"]
          deny: [{ pkg: github.com/agentfl/agentfl-lsp/localizer/internal/junit, desc: results need not come from XML; use testrun }]
        front-ends:
          files: ["!$test", "**/localizer/**"]
          deny:
            - { pkg: github.com/agentfl/agentfl-lsp/server, desc: the engine knows no front end }
            - { pkg: github.com/agentfl/agentfl-lsp/internal/render, desc: the engine knows no front end }
        test-only:
          files: ["$all", "!$test", "!**/bench/**", "!**/test/**", "!**/e2e/**", "!**/overhead/**", "!**/internal/fakemodel/**", "!**/internal/testenv/**", "!**/jvmtest/**"]
          deny:
            - { pkg: github.com/agentfl/agentfl-lsp/internal/fakemodel, desc: a scripted model is never part of the product }
            - { pkg: github.com/agentfl/agentfl-lsp/internal/testenv, desc: for tests and benchmarks only }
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
