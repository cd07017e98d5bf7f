"""What all the rules build on: dice, typed values, wording, refusals and limits."""
