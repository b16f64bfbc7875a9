"""Game arrays to checked solutions. Import the module that you need: importing the package loads no solver."""
