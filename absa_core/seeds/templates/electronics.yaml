aspects:
  performance:
    about: how fast and smoothly it runs
    seeds: [speed, processor, memory, fast, slow]
  reliability:
    about: whether it keeps working
    seeds: [broke, defective, stopped working, durable]
  battery:
    about: how long it lasts on a charge, and how it charges
    seeds: [battery life, charge, charger, charging]
  display:
    about: how good the screen looks
    seeds: [screen, resolution, brightness]
  sound:
    about: how it sounds
    seeds: [speaker, audio, volume, bass]
  design:
    about: how it looks and feels, and its size and weight
    seeds: [build, size, weight, materials]
  ease of use:
    about: how easy it is to set up and operate
    seeds: [setup, controls, instructions, intuitive, confusing]
  software:
    about: its programs and their updates
    seeds: [app, update, firmware, drivers]
  support:
    about: help from the maker or the seller
    seeds: [warranty, customer service, repair, refund]
  price:
    about: what it costs, and whether it is worth it
    seeds: [value, cost, expensive, cheap]
