# Expectations in scenarios/ were observed on the real Copilot CLI 1.0.102.
hosts: [copilot]
