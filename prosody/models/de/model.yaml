format: 1
job: compounds
language: de
trained_on:
- data: german
  credit: the authors of Klexikon and German Wikipedia (Aumiller and Gertz 2022),
    and Wikidata's editors
  licence: CC BY-SA 4.0
licence: CC BY-SA 4.0, since some of the training data is
scores:
  held-out noun + noun compounds, gold cut found: 97.0
  held-out simple words split: 4.17
checksums:
  parts/joiner/counts.npz: 1232279508
  parts/joiner/network.npz: 3431659196
  parts/splitter/network.npz: 1401506340
  parts/splitter/strings.npz: 742147581
