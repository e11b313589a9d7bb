using System;
using System.Runtime.CompilerServices;
using Tickwright;

static class Program
{
    static int Main(string[] arguments)
    {
        switch (arguments[0])
        {
            case "reissue":
                for (int place = 2; place < arguments.Length; place++) Reissue.Run(arguments[place], arguments[1]);
                return 0;
            case "tour":
                Tour.Run();
                return 0;
#if NET
            case "duel":
                Duel.Run(arguments[1], arguments[2], arguments[3]);
                return 0;
            case "churn":
                new Churn(uint.Parse(arguments[1]), arguments[3]).Run(int.Parse(arguments[2]));
                return 0;
#endif
            default:
                return 2;
        }
    }

    public static void Expect(bool holds, [CallerFilePath] string file = "", [CallerLineNumber] int line = 0)
    {
        if (!holds) throw new Exception($"{file}:{line}: this does not hold");
    }

    public static T Throws<T>(Action action) where T : Exception
    {
        try
        {
            action();
        }
        catch (T error)
        {
            return error;
        }
        throw new Exception($"no {typeof(T).Name} was thrown");
    }

    public static TickwrightException Fails(Status status, Action action)
    {
        var error = Throws<TickwrightException>(action);
        return error.Status == status ? error : throw error;
    }
}
