"""Where lists come from: files (`imported`), built-in baselines (`anchors`) and `endpoints`."""
