aspects:
  room:
    about: the size, comfort and fittings of the room
    seeds: [bed, bathroom, shower, air conditioning, balcony]
  cleanliness:
    about: how clean the room and the building are
    seeds: [housekeeping, clean, dirty, stains, smell]
  noise:
    about: how quiet it is, by day and by night
    seeds: [quiet, noisy, loud, thin walls]
  staff:
    about: how the staff treat and help guests
    seeds: [service, reception, front desk, check-in, friendly, rude]
  food:
    about: breakfast, and the other meals and drinks
    seeds: [breakfast, restaurant, buffet, dinner, coffee]
  location:
    about: where it is, and what is within reach
    seeds: [area, station, beach, centre, neighborhood]
  facilities:
    about: what guests can use outside the room
    seeds: [pool, gym, spa, wifi, parking]
  price:
    about: what the stay costs, and whether it is worth it
    seeds: [value, rate, fee, expensive, cheap]
