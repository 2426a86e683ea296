# Also trains the models of Kolář's Tables 8.1, 8.2 and 8.4, and runs his speaker study (Tables 9.5 and 9.8).
ablations: true
