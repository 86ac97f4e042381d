# Expectations in scenarios/ were observed on the real Gemini CLI 0.72.0.
hosts: [gemini]
