aspects:
  performance: [speed, processor, memory, lag]
  battery: [battery life, charge, charger, charging]
  display: [screen, resolution, brightness]
  sound: [speaker, audio, volume, bass]
  design: [build, size, weight, materials]
  software: [app, update, setup, settings]
  support: [warranty, customer service, repair, refund]
  price: [value, cost, money]
