"""Training the splitter and the joiner of prosody.compounds."""
