namespace Tickwright
{
    public readonly partial struct Entity
    {
        /// <summary>Stands wherever there is no entity. It is not <c>default</c>, which is a world's first.</summary>
        public static Entity Nobody => new Entity(uint.MaxValue);

        /// <summary>Whether this is <see cref="Nobody"/>.</summary>
        public bool IsNobody => Bits == uint.MaxValue;
    }
}
