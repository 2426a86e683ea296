corpus:
  prepare: prepare_ami.py
  folders: [ami]
  extras: [ami_extra]  # if the disfluency layer lies apart
  source: https://groups.inf.ed.ac.uk/ami/download/ (the manual annotations)
  licence: CC BY 4.0
  credit: Carletta et al. 2005, AMI Meeting Corpus
split:
  dev: [ES2011*, IS1008*, TS3004*, "IB400[1-4]", "IB401[01]"]
  test: [ES2004*, IS1009*, TS3003*, EN2002*]
models:
  neural: {epochs: 1}
  boosting: {rounds: 1000}
criterion: f
