"""What a study is: its arms, questions and pages, with every default settled."""
