from eigencore.cli import main

main()
