aspects:
  room: [bed, bathroom, shower, air conditioning, balcony]
  cleanliness: [housekeeping, towels, sheets, dust, stains]
  staff: [service, reception, front desk, check-in, manager]
  food: [breakfast, restaurant, buffet, dinner, coffee]
  location: [area, station, beach, centre, neighborhood]
  facilities: [pool, gym, spa, wifi, parking]
  price: [value, cost, rate, money]
