"""The number formats of training, named apart from it so that `--help` does not wait for torch."""

PRECISIONS = ("float32", "bfloat16", "int8")
PRECISION_HELP = "bfloat16 is fastest on hardware that has it, and int8 on other x86 CPUs"
