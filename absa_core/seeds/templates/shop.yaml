aspects:
  quality:
    about: how well the goods are made, and how they hold up
    seeds: [material, fabric, workmanship, durable, flimsy]
  fit:
    about: whether it fits, and is the size that it was said to be
    seeds: [size, tight, loose, small, large]
  range:
    about: how much there is to choose from, and whether it is in stock
    seeds: [selection, choice, stock, variety]
  delivery:
    about: how soon an order arrives, and in what state
    seeds: [shipping, courier, packaging, late, on time]
  returns:
    about: how easy it is to send something back
    seeds: [refund, exchange, replacement]
  service:
    about: how the staff treat and help customers
    seeds: [staff, support, customer service, helpful, rude]
  website:
    about: how easy it is to find things and order them online
    seeds: [site, checkout, app, account]
  price:
    about: what things cost, and whether they are worth it
    seeds: [value, discount, expensive, cheap]
