package localizer

import (
	"github.com/agentfl/agentfl-lsp/localizer/internal/code"
	"github.com/agentfl/agentfl-lsp/localizer/internal/java"
)

// languages are those whose source is indexed. No other file names a language's package.
var languages = code.Languages{java.Language}
