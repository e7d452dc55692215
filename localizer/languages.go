package localizer

import (
	"github.com/agentfl/agentfl-lsp/localizer/internal/java"
	"github.com/agentfl/agentfl-lsp/localizer/internal/jvm"
	"github.com/agentfl/agentfl-lsp/localizer/internal/kotlin"
)

// languages are those whose source is indexed. No other file names a language's package.
var languages = jvm.Join(java.Language, kotlin.Language)
