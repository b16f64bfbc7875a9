from gamec.cli import main

main()
