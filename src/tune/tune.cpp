namespace a2ascope {}
