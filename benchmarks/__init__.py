"""Speed and statistical checks. docs/performance.md and docs/method.md say how to run each."""
