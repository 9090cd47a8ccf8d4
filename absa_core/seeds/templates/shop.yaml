aspects:
  quality: [material, product, fabric, workmanship]
  range: [selection, choice, stock, variety]
  delivery: [shipping, courier, parcel, tracking, packaging]
  returns: [refund, exchange, replacement]
  service: [staff, support, assistant, customer service]
  website: [site, checkout, app, account]
  price: [value, cost, discount, money]
