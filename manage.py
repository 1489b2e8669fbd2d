#!/usr/bin/env python
from blindtaste.cli import main

if __name__ == "__main__":
    main()
