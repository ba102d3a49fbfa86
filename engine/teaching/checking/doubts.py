"""Why a log may fail to decide, and what to log or give so that it does."""

from neuronscope.engine.i18n import N_

ONLY_START = N_("{name} holds only the starting weights. Log the weights after each step too.")
UNKNOWN_START = N_(
    "Its starting weights are not known, and it may have drawn them at random. Print them in full before "
    "training, as in “initial weights: [0.3 -0.1] bias: 0.2”, or give them as the start (--init)."
)
UNKNOWN_ORDER = N_(
    "The samples are shuffled, and your program may shuffle them in another way. Take them in their "
    "fixed order, both there and here (--order fixed)."
)
UNNAMED_NUMBERS = N_(
    "Its numbers have no names, and are not the weights or the losses of this experiment. Name them w1, "
    "w2, b and so on, and log the starting weights too."
)
UNKNOWN_LOSS = N_(
    "Its losses are not those of this experiment, but it may work them out in another way, or start from "
    "other weights. Log the weights (w1, w2, b and so on) at the start and after each step."
)
FEW_DIGITS = N_(
    "Its numbers agree, but so few digits may do that by chance. Log the weights after each step."
)
UNKNOWN_LENGTH = N_(
    "It has only final weights, and no epoch of this run ends on them. Give the number of epochs "
    "(--epochs) and the start (--init), or log the weights at the start and after each step."
)
UNKNOWN_FINAL_START = N_(
    "It has only final weights. From the start that is set here they would be {weights}, but your "
    "program may start elsewhere. Print its starting weights, or give them as the start (--init)."
)
UNKNOWN_END = N_(
    "Its rows are right, but no epoch after them ends on the final weights of line {line:,}. Give the "
    "number of epochs (--epochs), or log the weights up to the end."
)
OUT_OF_REACH = N_(
    "Training diverges before its first row. Lower the rate, or log the weights after each step."
)
TOO_FAR = N_(
    "Its rows go on to step {step:,}, far past the end of this run. If it really trains for so long, give "
    "the number of epochs (--epochs)."
)
CHAOTIC = N_(
    "By step {step:,}, training at this rate has blown the last digit's rounding up so far that no two "
    "programs agree. Check with a lower rate or fewer epochs."
)
HIDDEN_SLIP = N_(
    "Its numbers agree, but with these digits so would those of a program with this slip: {slip} "
    "Log the start and the weights in full, or for more steps."
)
SENSITIVE = N_(
    "By step {step:,}, rounding in the start or in single precision could make a difference of this size. "
    "Print the starting weights in full or give them as the start (--init), and use double precision."
)
UNKNOWN_PER = N_("It may have a row for each step or for each epoch. Say which (--per), or number the rows.")
