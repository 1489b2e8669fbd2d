from blindtaste.cli import main

main()
